//! The order of all that blends: meshes, the planes of graphics, sprites and particles.

use super::FrameStats;
use super::billboards::{BillboardList, Role, Sorted};
use super::draw_list::{Draw, DrawList};
use super::graphics::Layer;
use super::painter::Painter;
use super::passes::Frame;
use super::variant::Program;

pub(super) struct SeeThrough {
    /// Farthest first. The list of billboards says which of them come before each.
    stops: Vec<Stop>,
    pub(super) billboards: BillboardList,
}

enum Stop {
    Meshes(Draw),
    Plane(usize),
}

impl Frame<'_> {
    pub(super) fn sort_see_through(&mut self, list: &mut DrawList, visible: &[Draw]) -> SeeThrough {
        let (scene, view, planes) = (self.scene, &self.view, &self.resident.graphics.planes);
        let billboards = Sorted::gather(scene, view);
        let mut cuts = billboards.depths();
        cuts.extend(planes.iter().map(|(depth, _)| depth));
        cuts.sort_by(|a, b| b.total_cmp(a));
        let meshes = list.sort_blended(scene, view, visible, &cuts);
        let mut planes = planes.iter().enumerate().map(|(index, (depth, _))| (*depth, Stop::Plane(index))).peekable();
        let mut stops = Vec::new();
        for (depth, draw) in list.cut_at(&cuts, scene, view, meshes) {
            stops.extend(std::iter::from_fn(|| planes.next_if(|(plane, _)| *plane > depth)));
            stops.push((depth, Stop::Meshes(draw)));
        }
        let (depths, stops): (Vec<_>, Vec<_>) = stops.into_iter().chain(planes).unzip();
        let billboards = billboards.upload((scene, view), &depths, self.renderer, &mut self.resident.billboards);
        SeeThrough { stops, billboards }
    }
}

impl Painter<'_> {
    /// `ids` is put back as the first vertex buffer.
    pub(super) fn see_through(
        &mut self,
        SeeThrough { stops, billboards }: &SeeThrough,
        ids: &wgpu::Buffer,
    ) -> FrameStats {
        // Planes with nothing between them are drawn together.
        let (mut stats, mut waiting) = (FrameStats::default(), 0..0);
        for (index, behind) in billboards.blended.iter().enumerate() {
            let stop = stops.get(index);
            if !behind.is_empty() || !matches!(stop, Some(Stop::Plane(_))) {
                stats.draw_calls += self.graphics(Layer::Planes(waiting.clone()));
                waiting.start = waiting.end;
            }
            stats = stats.and(self.billboards(billboards, behind, Role::Blended, ids));
            match stop {
                Some(Stop::Meshes(draw)) => {
                    let draws = std::slice::from_ref(draw);
                    stats = stats.and(self.meshes(draws, |it| it.blend.then_some(Program::Surface(it))));
                }
                Some(Stop::Plane(plane)) => waiting.end = plane + 1,
                None => {}
            }
        }
        stats.draw_calls += self.graphics(Layer::OnTop);
        stats
    }
}
