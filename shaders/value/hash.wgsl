// Its high bits look random.
fn scrambled(number: u32) -> u32 {
  let mixed = number * 0x9e3779b9u;
  return (mixed ^ (mixed >> 15u)) * 0x85ebca6bu;
}
