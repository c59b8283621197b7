mod baking;
mod crowds;
mod doors;
mod paths;
mod stage;
