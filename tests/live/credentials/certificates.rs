//! Self-signed certificates, made byte by byte, since libraries refuse to make the odd ones.

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_ASN1_SIGNING as P256, EcdsaKeyPair, KeyPair};

const SEQUENCE: u8 = 0x30;
const ECDSA_WITH_SHA256: &[u8] = b"\x30\x0a\x06\x08\x2a\x86\x48\xce\x3d\x04\x03\x02";
const P256_KEY: &[u8] = b"\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07";

#[derive(Clone, Copy)]
pub enum Shape {
    /// With no extensions, as `openssl x509 -req` made them before OpenSSL 3.2.
    Version1,
    /// An authority, for 127.0.0.1 and `api.invalid`, as `openssl req -x509` makes them.
    OwnAuthority,
    Expired,
    NotValidYet,
    ForClientsOnly,
}

#[derive(Clone, Debug)]
pub struct Certificate {
    pub der: Vec<u8>,
    /// PKCS #8
    pub key: Vec<u8>,
    pub public_key: Vec<u8>,
}

impl Certificate {
    pub fn new(shape: Shape) -> Self {
        let random = SystemRandom::new();
        let key = EcdsaKeyPair::generate_pkcs8(&P256, &random).unwrap().as_ref().to_vec();
        let pair = EcdsaKeyPair::from_pkcs8(&P256, &key, &random).unwrap();
        let public_key = der(SEQUENCE, &[P256_KEY, &bits(pair.public_key().as_ref())]);
        let name = der(SEQUENCE, &[&der(0x31, &[&der(SEQUENCE, &[b"\x06\x03\x55\x04\x03\x0c\x04test"])])]);
        let years = match shape {
            Shape::Expired => ["01", "02"],
            Shape::NotValidYet => ["48", "49"],
            _ => ["01", "49"],
        };
        let [from, until] = years.map(|year| der(0x17, &[year.as_bytes(), b"0101000000Z"]));
        let (version, extensions): (&[u8], _) = match shape {
            Shape::Version1 => (b"", Vec::new()),
            _ => (b"\xa0\x03\x02\x01\x02", extensions(shape)),
        };
        let (serial, validity) = (b"\x02\x01\x01", der(SEQUENCE, &[&from, &until]));
        let signed =
            der(SEQUENCE, &[version, serial, ECDSA_WITH_SHA256, &name, &validity, &name, &public_key, &extensions]);
        let signature = bits(pair.sign(&random, &signed).unwrap().as_ref());
        Self { der: der(SEQUENCE, &[&signed, ECDSA_WITH_SHA256, &signature]), key, public_key }
    }

    pub fn pem(&self) -> String {
        pem("CERTIFICATE", &self.der)
    }

    pub fn key_pem(&self) -> String {
        pem("PRIVATE KEY", &self.key)
    }
}

fn extensions(shape: Shape) -> Vec<u8> {
    let extension =
        |id: u8, value: &[u8]| der(SEQUENCE, &[b"\x06\x03\x55\x1d", &[id], &der(0x04, &[&der(SEQUENCE, &[value])])]);
    let is_an_authority = extension(19, b"\x01\x01\xff");
    let names = extension(17, b"\x87\x04\x7f\x00\x00\x01\x82\x0bapi.invalid");
    let purpose = match shape {
        Shape::ForClientsOnly => extension(37, b"\x06\x08\x2b\x06\x01\x05\x05\x07\x03\x02"),
        _ => Vec::new(),
    };
    der(0xa3, &[&der(SEQUENCE, &[&is_an_authority, &names, &purpose])])
}

fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let head = match u16::try_from(content.len()).unwrap().to_be_bytes() {
        [0, length @ ..0x80] => vec![tag, length],
        [0, length] => vec![tag, 0x81, length],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [head, content].concat()
}

fn bits(bytes: &[u8]) -> Vec<u8> {
    der(0x03, &[&[0], bytes])
}

fn pem(label: &str, bytes: &[u8]) -> String {
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", BASE64_STANDARD.encode(bytes))
}
