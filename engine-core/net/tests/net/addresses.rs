use loam_net::{Address, Conditions, Host};

use crate::support::{End, terms};

#[test]
fn a_host_or_a_port_may_be_left_out() {
    for (written, meant) in [
        ("127.0.0.1:80", "127.0.0.1:80"),
        (" 127.0.0.1 ", "127.0.0.1:5626"),
        ("localhost", "localhost:5626"),
        ("my-server.example:0", "my-server.example:0"),
        ("4000", "127.0.0.1:4000"),
        (":4000", "127.0.0.1:4000"),
        ("::1", "[::1]:5626"),
        ("[::1]", "[::1]:5626"),
        ("[::]:4000", "[::]:4000"),
    ] {
        assert_eq!(written.parse::<Address>().unwrap().to_string(), meant);
    }
    assert_eq!(Address::default().to_string(), "127.0.0.1:5626");
}

#[test]
fn what_is_no_address_is_refused_with_the_right_form() {
    for written in ["", "a b", "udp://host:1", "[::1", "[host]:1", "a:b:1"] {
        assert!(written.parse::<Address>().unwrap_err().contains("as in 127.0.0.1:5626"), "{written}");
    }
    for written in ["host:", "host:65536", "70000", "host:-1", "host:http"] {
        assert_eq!(written.parse::<Address>().unwrap_err(), "a port is a number from 0 to 65535", "{written}");
    }
}

#[test]
fn a_port_that_is_taken_or_that_nobody_can_have_is_named_as_the_cause() {
    let server = End::server(terms(), 1);
    assert_eq!(Host::listen(&server.address().into(), terms(), 1).err().unwrap(), "another program has that port");
    assert!(Host::connect(&Address::loopback(0), terms(), Conditions::default()).err().unwrap().contains("port 0"));
}
