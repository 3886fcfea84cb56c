// Keeps a rounded sum of non-negative floats from falling, and from changing at a zero.
//
// Both hold if the last result of every part is the very carry of the next part. So each level of
// tile/fold/raked.wgsl scans from left to right, and joins its carry to finished results. A look-back
// does too. A hierarchy rounds the next tile's prefix otherwise, and results are then held to that.

#if SEGMENTED
fn value_of(sum: Sum) -> Value { return sum.value; }
fn with_value(sum: Sum, value: Value) -> Sum { return Sum(value, sum.heads); }
fn has_heads(sum: Sum) -> bool { return sum.heads != 0u; }
#else
fn value_of(sum: Sum) -> Value { return sum; }
fn with_value(sum: Sum, value: Value) -> Sum { return value; }
fn has_heads(sum: Sum) -> bool { return false; }
#endif

// Floats with no sign order as their bits do, and those with one come after them.
#if WIDE
fn bits_exceed(a: Value, b: Value) -> bool { return (a.y > b.y) | ((a.y == b.y) & (a.x > b.x)); }
fn is_magnitude(a: Value) -> bool { return (a.y < SIGN) & !is_not_a_number(a); }
fn sealed(sum: Sum) -> Sum { return sum; }
#else
fn bits_exceed(a: Value, b: Value) -> bool { return a > b; }
fn is_magnitude(a: Value) -> bool { return a <= INFINITY; }

// A compiler may add floats in another order, but not through a factor that it cannot know to be 1.
// The product costs nothing, as part of a fused multiply-add.
fn sealed(sum: Sum) -> Sum {
  return with_value(sum, bitcast<u32>(bitcast<f32>(value_of(sum)) * bitcast<f32>(params.one)));
}
#endif

// Whether an item, after the tile's prefix, must give way to the next tile's prefix.
fn reaches_next(item: Sum, tile: Scanned, total: Sum) -> bool {
  let passes = bits_exceed(value_of(join(tile.before, sealed(item))), value_of(tile.total));
  return all(value_of(item) == value_of(total)) | (passes & !bits_exceed(value_of(item), value_of(total)));
}

// Joins `tile.before` to `items`, whose `total` brings it to about `tile.total`.
fn carry_into_tile(tile: Scanned, total: Sum, is_serial: bool) {
  let rises = is_magnitude(value_of(tile.before)) & is_magnitude(value_of(total)) & is_magnitude(value_of(tile.total));
  // Few threads come so near the end.
  if !is_serial & rises & !has_heads(total) & reaches_next(items[ROWS - 1u][VECTOR - 1u], tile, total) {
    for (var i = 0u; i < ITEMS; i++) { // unroll
      let item = items[i / VECTOR][i % VECTOR];
      let sum = join(tile.before, sealed(item));
      items[i / VECTOR][i % VECTOR] = with_value(sum, select(value_of(sum), value_of(tile.total), reaches_next(item, tile, total)));
    }
  } else {
    for (var row = 0u; row < ROWS; row++) { // unroll
      carry_into_vector(tile.before, row);
    }
  }
}
