// Picks one of the elements that a scatter sends to the same place, in two dispatches. In the first,
// each CLAIMS its place by storing its own index there. In the second, those whose claim was
// overwritten get an index that is out of range.

fn run(group: u32) {
  let i = group * THREADS + thread;
  if i >= work.count { return; }
  var place = indices_load(i);
  if place < params.length {
    if CLAIMS {
      claims_store(place, i);
    } else if claims_load(place) != i {
      place = params.length;
    }
  }
  if !CLAIMS { distinct_store(i, place); }
}
