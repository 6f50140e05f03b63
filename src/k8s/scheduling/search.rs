//! Follows the scheduler's choices, depth first, to a pod that they leave with no host.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::demand::{Demand, Footprint};
use super::node_selector::is_local;
use super::occupancy::{Objection, Occupancy};
use super::supply::{Supply, reaches};
use crate::k8s::views::{View, Volume};

/// How many hosts and pods are looked at on other ways than the first, which is followed to its end. It covers every
/// way for a few pods on a dozen hosts, in some hundredths of a second.
const EFFORT: usize = 400_000;

pub enum PodEvent<'a> {
    /// A pod is made, after any of its name has gone. Pods of one `group` are alike.
    Starts {
        demand: Demand,
        supply: Supply<'a>,
        group: usize,
    },
    /// The same for a pod that should be running already, on a host that we do not know.
    IsSomewhere {
        demand: Demand,
        supply: Supply<'a>,
        group: usize,
    },
    /// A pod runs for a while, with no volume.
    Visits(Demand),
    Leaves {
        namespace: &'a str,
        name: &'a str,
    },
}

#[derive(Debug)]
pub struct Stranding {
    /// The position of its event.
    pub event: usize,
    pub cause: StrandingCause,
    /// Whether other choices for the pods before it leave it a host.
    pub depends_on_chance: bool,
}

#[derive(Debug)]
pub enum StrandingCause {
    /// Its volume is on a host that is not there.
    HostGone,
    /// Its volume is on this host, which objects.
    Tied(String, Objection),
    /// The host that came closest, if any can reach its volume. An autoscaler may yet add one.
    NoHost(Option<(String, Objection)>),
    /// It tolerates the cordon of this host, which it is to leave.
    Returns(String),
    /// It tolerates the taints of this host, which is not Ready.
    Sinks(String),
}

/// A host for a pod, with the free volume that it would take there.
type Berth<'a> = (usize, Option<Volume<'a>>);

pub fn first_stranding(occupancy: &Occupancy, events: &[PodEvent]) -> Option<Stranding> {
    if can_all_stay(occupancy.clone(), events) {
        return None;
    }
    let mut search = Search::new(occupancy.clone(), events, true);
    search.run();
    // The pods that should be running do not all fit, so some are not running.
    if search.stranding.is_none() && search.furthest < events.len() {
        search = Search::new(occupancy.clone(), events, false);
        search.run();
    }
    let (event, cause) = search.stranding?;
    Some(Stranding { event, cause, depends_on_chance: search.furthest > event })
}

/// The ordinary restart needs no search: wherever the others go, each pod leaves the room that it needs.
fn can_all_stay(mut occupancy: Occupancy, events: &[PodEvent]) -> bool {
    let odd_hosts: Vec<_> =
        occupancy.hosts.iter().copied().filter(|&host| host.is_down() || occupancy.is_to_be_left(host)).collect();
    events.iter().all(|event| {
        let PodEvent::Starts { demand, supply, .. } = event else { return matches!(event, PodEvent::Leaves { .. }) };
        let new = &demand.footprint;
        let Some((index, old)) = occupancy.unseat(&new.namespace, &new.name) else { return false };
        let keeps_its_volume = match supply {
            Supply::Anywhere | Supply::WhereItWas => true,
            Supply::Bound(volume) => reaches(occupancy.hosts[index], *volume),
            Supply::Fresh(_) => false,
        };
        let can_stay = keeps_its_volume
            && new.is_within(&old)
            && demand.seeks.is_empty()
            && odd_hosts.iter().all(|&host| occupancy.own_objection(host, demand).is_some())
            && occupancy.prospect(demand).objection(index).is_none();
        occupancy.seat(index, new.clone());
        can_stay
    })
}

/// An event that has happened on the way being followed.
struct Fork<'a> {
    /// The pod that went, and its host.
    former: Option<(usize, Rc<Footprint>)>,
    taken: Option<Berth<'a>>,
    /// The last is tried first. None is to go on with no new pod.
    untried: Vec<Option<Berth<'a>>>,
}

struct Search<'s, 'a> {
    occupancy: Occupancy<'a>,
    events: &'s [PodEvent<'a>],
    seats_the_unseen: bool,
    /// For each host, how much the pods depend on it. The first way takes the hosts that will be missed most.
    scarcity: Vec<f64>,
    /// For each event, the next one that is about the same pod.
    sequels: Vec<Option<usize>>,
    way: Vec<Fork<'a>>,
    /// The outcomes of choices that have been followed, so that their other orders are not.
    seen: BTreeSet<u64>,
    /// The most events that any way got through.
    furthest: usize,
    /// The latest on any way, so that one which no choice avoids is told before one that some do.
    stranding: Option<(usize, StrandingCause)>,
}

impl<'a> PodEvent<'a> {
    fn start(&self) -> Option<(&Demand, &Supply<'a>, usize)> {
        match self {
            Self::Starts { demand, supply, group } | Self::IsSomewhere { demand, supply, group } => {
                Some((demand, supply, *group))
            }
            Self::Visits(_) | Self::Leaves { .. } => None,
        }
    }

    /// The namespace and name of the pod that it ends.
    fn pod(&self) -> Option<(&str, &str)> {
        match self {
            Self::Leaves { namespace, name } => Some((namespace, name)),
            _ => self.start().map(|(demand, ..)| (&*demand.footprint.namespace, &*demand.footprint.name)),
        }
    }
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(occupancy: Occupancy<'a>, events: &'s [PodEvent<'a>], seats_the_unseen: bool) -> Self {
        let mut groups = BTreeMap::<_, (&Demand, f64)>::new();
        for (demand, _, group) in events.iter().filter_map(PodEvent::start) {
            groups.entry(group).or_insert((demand, 0.0)).1 += 1.0;
        }
        let mut scarcity = vec![0.0; occupancy.hosts.len()];
        for (demand, pods) in groups.into_values() {
            let is_fit = |index: &usize| occupancy.own_objection(occupancy.hosts[*index], demand).is_none();
            let fit: Vec<_> = (0..scarcity.len()).filter(is_fit).collect();
            fit.iter().for_each(|&index| scarcity[index] += pods / fit.len() as f64);
        }
        let (mut sequels, mut next) = (vec![None; events.len()], BTreeMap::new());
        for (position, event) in events.iter().enumerate().rev() {
            sequels[position] = event.pod().and_then(|pod| next.insert(pod, position));
        }
        let (way, seen) = Default::default();
        Self { occupancy, events, seats_the_unseen, scarcity, sequels, way, seen, furthest: 0, stranding: None }
    }

    fn run(&mut self) {
        let mut effort = EFFORT + self.events.len() * self.occupancy.size();
        loop {
            self.furthest = self.furthest.max(self.way.len());
            if self.furthest == self.events.len() && self.stranding.is_some() {
                return;
            }
            if self.way.len() < self.events.len() && self.seen.insert(self.outcome()) {
                self.fork();
            }
            effort = effort.saturating_sub(self.occupancy.size());
            // The way that is begun is followed to its end.
            let is_at_an_end = self.way.last().is_none_or(|fork| fork.taken.is_some() || fork.untried.is_empty());
            if (effort == 0 && is_at_an_end) || !self.take_the_next_choice() {
                return;
            }
        }
    }

    /// Lets the next event's pod go, and finds the hosts for its successor.
    fn fork(&mut self) {
        let (position, event) = (self.way.len(), &self.events[self.way.len()]);
        let former = event.pod().and_then(|(namespace, name)| self.occupancy.unseat(namespace, name));
        let (mut berths, cause) = match event {
            PodEvent::Starts { demand, supply, .. } => self.berths(demand, supply),
            PodEvent::IsSomewhere { demand, supply, .. } if self.seats_the_unseen => {
                (self.berths(demand, supply).0, None)
            }
            PodEvent::Visits(demand) => (Vec::new(), self.berths(demand, &Supply::Anywhere).1),
            PodEvent::IsSomewhere { .. } | PodEvent::Leaves { .. } => (Vec::new(), None),
        };
        berths
            .sort_by(|(one, _), (other, _)| self.scarcity[*one].total_cmp(&self.scarcity[*other]).then(other.cmp(one)));
        let needs_no_berth = match event {
            PodEvent::Starts { .. } => false,
            PodEvent::IsSomewhere { .. } => !self.seats_the_unseen,
            PodEvent::Visits(_) | PodEvent::Leaves { .. } => cause.is_none(),
        };
        let untried = berths.into_iter().map(Some).chain(needs_no_berth.then_some(None)).collect();
        if let Some(cause) = cause.filter(|_| self.stranding.as_ref().is_none_or(|(known, _)| *known < position)) {
            self.stranding = Some((position, cause));
        }
        self.way.push(Fork { former, taken: None, untried });
    }

    /// Goes back as far as it must. False if no choice is left.
    fn take_the_next_choice(&mut self) -> bool {
        while let Some(mut fork) = self.way.pop() {
            let new = self.events[self.way.len()].start().map(|(demand, ..)| &demand.footprint);
            if let Some((new, _)) = new.zip(fork.taken.take()) {
                self.occupancy.unseat(&new.namespace, &new.name);
            }
            if let Some(choice) = fork.untried.pop() {
                if let Some((new, (host, _))) = new.zip(choice) {
                    self.occupancy.seat(host, new.clone());
                }
                self.way.push(Fork { taken: choice, ..fork });
                return true;
            }
            if let Some((host, former)) = fork.former {
                self.occupancy.seat(host, former);
            }
        }
        false
    }

    /// The same for two ways that leave the same kinds of pod on the same hosts.
    fn outcome(&self) -> u64 {
        let hash = |(position, fork): (usize, &Fork)| {
            let (host, volume) = fork.taken?;
            let sequel = self.sequels[position];
            let is_there = sequel.is_none_or(|sequel| sequel >= self.way.len());
            let mut hasher = DefaultHasher::new();
            let group = self.events[position].start().map(|(.., group)| group);
            (is_there.then_some(host), volume.map(View::name), group, sequel).hash(&mut hasher);
            Some(hasher.finish())
        };
        self.way.iter().enumerate().filter_map(hash).fold(self.way.len() as u64, u64::wrapping_add)
    }

    /// Where the pod can run, and how it can come to run nowhere. There may be both.
    fn berths(&self, demand: &Demand, supply: &Supply<'a>) -> (Vec<Berth<'a>>, Option<StrandingCause>) {
        let stock = match supply {
            Supply::Fresh(stock) => stock,
            Supply::Bound(volume) => return self.berths_by(demand, *volume, None),
            Supply::Anywhere | Supply::WhereItWas => {
                let pod = self.events[self.way.len()].pod();
                let own = self.events.iter().zip(&self.way).filter(|(event, _)| event.pod() == pod);
                return match own.filter_map(|(_, fork)| fork.taken).min_by_key(|(_, volume)| volume.is_none()) {
                    Some((_, Some(volume))) => self.berths_by(demand, volume, None),
                    Some((host, None)) if matches!(supply, Supply::WhereItWas) => self.berths_on(demand, host),
                    _ => self.berths_with(demand, |_| Some(Ok(None))),
                };
            }
        };
        let taken: BTreeSet<_> = self.way.iter().filter_map(|fork| Some(fork.taken?.1?.name())).collect();
        let free: Vec<_> = stock.free.iter().copied().filter(|volume| !taken.contains(volume.name())).collect();
        if let Some(smallest) = free.first().filter(|_| !stock.waits_for_the_pod()) {
            // The claim is bound before anyone asks where its pod can run.
            let likely = free.iter().filter(|volume| volume.capacity() == smallest.capacity());
            let (berths, causes): (Vec<_>, Vec<_>) =
                likely.map(|&volume| self.berths_by(demand, volume, Some(volume))).unzip();
            return (berths.concat(), causes.into_iter().flatten().next());
        }
        self.berths_with(demand, |index| {
            let host = self.occupancy.hosts[index];
            Some(match free.iter().find(|&&volume| reaches(host, volume)) {
                None if !stock.can_be_made_on(host) => Err(Objection::NoVolume(stock.class_name.to_owned())),
                volume => Ok(volume.copied()),
            })
        })
    }

    /// For a pod that must use this volume.
    fn berths_by(
        &self,
        demand: &Demand,
        volume: Volume,
        takes: Option<Volume<'a>>,
    ) -> (Vec<Berth<'a>>, Option<StrandingCause>) {
        let (berths, cause) =
            self.berths_with(demand, |index| reaches(self.occupancy.hosts[index], volume).then_some(Ok(takes)));
        let cause = cause.map(|cause| match cause {
            StrandingCause::NoHost(None) if is_local(volume.reach()) => StrandingCause::HostGone,
            StrandingCause::NoHost(Some((host, objection))) if is_local(volume.reach()) => {
                StrandingCause::Tied(host, objection)
            }
            cause => cause,
        });
        (berths, cause)
    }

    /// For a pod whose volume is on this host.
    fn berths_on(&self, demand: &Demand, host: usize) -> (Vec<Berth<'a>>, Option<StrandingCause>) {
        match self.berths_with(demand, |index| (index == host).then_some(Ok(None))) {
            (berths, Some(StrandingCause::NoHost(Some((host, objection))))) => {
                (berths, Some(StrandingCause::Tied(host, objection)))
            }
            other => other,
        }
    }

    /// `volume_on` gives None for a host that is out of the question, or else the free volume that the pod takes there.
    fn berths_with(
        &self,
        demand: &Demand,
        volume_on: impl Fn(usize) -> Option<Result<Option<Volume<'a>>, Objection>>,
    ) -> (Vec<Berth<'a>>, Option<StrandingCause>) {
        let prospect = self.occupancy.prospect(demand);
        let (mut berths, mut trap, mut closest) = (Vec::new(), None, None::<(&str, Objection)>);
        for (index, &host) in self.occupancy.hosts.iter().enumerate() {
            let Some(volume) = volume_on(index) else { continue };
            match prospect.objection(index).map_or(volume, Err) {
                Ok(_) if self.occupancy.is_to_be_left(host) => {
                    trap = Some(StrandingCause::Returns(host.name().to_owned()))
                }
                Ok(_) if host.is_down() => trap = trap.or(Some(StrandingCause::Sinks(host.name().to_owned()))),
                Ok(volume) => berths.push((index, volume)),
                Err(objection) if closest.as_ref().is_none_or(|(_, known)| objection > *known) => {
                    closest = Some((host.name(), objection))
                }
                Err(_) => {}
            }
        }
        let no_host = StrandingCause::NoHost(closest.map(|(host, objection)| (host.to_owned(), objection)));
        let cause = trap.or(berths.is_empty().then_some(no_host));
        (berths, cause)
    }
}
