//! The output of `nodetool status`: one node's view of the cluster.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeStatus {
    pub datacenter: String,
    pub rack: String,
    pub address: String,
    /// A joining node may have none yet.
    pub host_id: Option<String>,
    /// In bytes.
    pub load: Option<u64>,
    pub liveness: Liveness,
    pub state: RingState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liveness {
    Up,
    Down,
    /// Declared dead for good; topology changes no longer wait for it.
    Excluded,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RingState {
    Normal,
    Leaving,
    Joining,
    Moving,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NodetoolError {
    #[error("line {0} is not a node as `nodetool status` prints it")]
    Row(usize),
    #[error("the node on line {0} has no `Datacenter:` line above it")]
    NoDatacenter(usize),
    #[error("no node is listed; this is not the output of `nodetool status`")]
    NoNodes,
}

/// The nodes in the order listed. Headings, notes and warnings around them are passed over.
pub fn status(text: &str) -> Result<Vec<NodeStatus>, NodetoolError> {
    let mut datacenter = None;
    let mut nodes = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let words: Vec<_> = line.split_whitespace().collect();
        if let Some(name) = line.trim().strip_prefix("Datacenter:") {
            datacenter = Some(name.trim());
        } else if is_row(&words) {
            let datacenter = datacenter.ok_or(NodetoolError::NoDatacenter(number))?;
            nodes.push(node(datacenter, &words).ok_or(NodetoolError::Row(number))?);
        }
    }
    if nodes.is_empty() {
        return Err(NodetoolError::NoNodes);
    }
    Ok(nodes)
}

/// Generous, so that a row with a code that we do not know is an error and not a missing node.
fn is_row(words: &[&str]) -> bool {
    let Some(code) = words.first() else {
        return false;
    };
    let is_code = code.len() <= 3 && code.bytes().all(|c| c.is_ascii_uppercase() || c == b'?');
    is_code && (codes(code).is_some() || words.iter().any(|word| is_uuid(word)))
}

fn node(datacenter: &str, words: &[&str]) -> Option<NodeStatus> {
    // The load is a number and a unit, or a lone question mark.
    let ([code, address, "?", columns @ ..] | [code, address, _, _, columns @ ..]) = words else {
        return None;
    };
    let [_tokens, _owns, host_id, rack @ ..] = columns else {
        return None;
    };
    let host_id = match *host_id {
        "?" | "null" => None,
        id if is_uuid(id) => Some(id.to_owned()),
        _ => return None,
    };
    let (liveness, state) = codes(code)?;
    (!rack.is_empty()).then(|| NodeStatus {
        datacenter: datacenter.to_owned(),
        rack: rack.join(" "),
        address: (*address).to_owned(),
        host_id,
        load: words.get(2).zip(words.get(3)).and_then(|(number, unit)| bytes(number, unit)),
        liveness,
        state,
    })
}

/// Its `GB` are GiB.
fn bytes(number: &str, unit: &str) -> Option<u64> {
    let power = ["bytes", "KB", "MB", "GB", "TB", "PB"].iter().position(|known| *known == unit.replace('i', ""))?;
    Some((number.parse::<f64>().ok()? * 1024_f64.powi(power as i32)) as u64)
}

fn codes(code: &str) -> Option<(Liveness, RingState)> {
    let (state, liveness) = code.as_bytes().split_last()?;
    let liveness = match liveness {
        b"U" => Liveness::Up,
        b"D" => Liveness::Down,
        b"X" | b"XU" => Liveness::Excluded,
        b"?" => Liveness::Unknown,
        _ => return None,
    };
    let state = match state {
        b'N' => RingState::Normal,
        b'L' => RingState::Leaving,
        b'J' => RingState::Joining,
        b'M' => RingState::Moving,
        _ => return None,
    };
    Some((liveness, state))
}

fn is_uuid(word: &str) -> bool {
    word.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && word.bytes().all(|c| c.is_ascii_hexdigit() || c == b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "00000000-0000-4000-8000-000000000001";

    fn heading(datacenter: &str) -> String {
        format!(
            "Datacenter: {datacenter}\n==========\nStatus=Up/Down\n\
             |/ State=Normal/Leaving/Joining/Moving\n\
             -- Address Load Tokens Owns (effective) Host ID Rack\n"
        )
    }

    #[test]
    fn refuses_what_it_cannot_read() {
        let in_table = |row: &str| status(&(heading("eu") + row));
        assert_eq!(status("error: connection refused"), Err(NodetoolError::NoNodes));
        assert_eq!(status(&format!("UN ::1 ? 256 ? {ID} a")), Err(NodetoolError::NoDatacenter(1)));
        assert_eq!(in_table("DN 10.0.0.1 1.2 GB 256"), Err(NodetoolError::Row(6)));
        assert_eq!(in_table(&format!("DN 10.0.0.1 ? 256 ? {ID}")), Err(NodetoolError::Row(6)));
        assert_eq!(in_table(&format!("UZ 10.0.0.1 ? 256 ? {ID} a")), Err(NodetoolError::Row(6)));
    }

    fn generate(rng: &mut fastrand::Rng) -> (String, Vec<NodeStatus>) {
        use {Liveness::*, RingState::*};
        let mut text = "WARN something first\n".to_owned();
        let mut nodes = Vec::new();
        for datacenter in &["eu", "us east"][..rng.usize(1..=2)] {
            text += &heading(datacenter);
            for _ in 0..rng.usize(1..5) {
                let livenesses = [("U", Up), ("D", Down), ("X", Excluded), ("XU", Excluded), ("?", Unknown)];
                let (first, liveness) = rng.choice(livenesses).unwrap();
                let states = [("N", Normal), ("L", Leaving), ("J", Joining), ("M", Moving)];
                let (second, state) = rng.choice(states).unwrap();
                let mut pick = |words: [&'static str; 2]| rng.choice(words).unwrap();
                let address = pick(["10.0.0.1", "fd00::1"]);
                let rack = pick(["a", "zone b"]);
                let load = pick(["?", "1.20 GB"]);
                let tokens = pick(["?", "256"]);
                let owns = pick(["?", "33.3%"]);
                let id = pick(["?", ID]);
                let code = format!("{first}{second}");
                text += &[&code, address, load, tokens, owns, id, rack].join(pick([" ", "   "]));
                text += pick(["\n", " \r\n"]);
                nodes.push(NodeStatus {
                    datacenter: datacenter.to_string(),
                    rack: rack.into(),
                    address: address.into(),
                    host_id: (id == ID).then(|| id.into()),
                    load: (load != "?").then_some(1_288_490_188),
                    liveness,
                    state,
                });
            }
        }
        (text + "\nNote: Non-system keyspaces don't have the same replication settings\n", nodes)
    }

    #[test]
    fn generated_tables_parse_back_and_damage_invents_no_node() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..1000 {
            let (mut text, nodes) = generate(&mut rng);
            assert_eq!(status(&text).as_ref(), Ok(&nodes), "{text}");
            let at = rng.usize(..text.len());
            text.replace_range(at..=at, rng.choice(["", " ", "é", "\n", "?"]).unwrap());
            assert!(status(&text).map_or(0, |read| read.len()) <= nodes.len(), "{text}");
        }
    }
}
