// Where the camera starts: it sees all of a capture's subject, from inside any backdrop.

export type Vector = [number, number, number];

export interface Framing {
  /** A sphere around the subject. */
  centre: Vector;
  radius: number;
  /** From the centre to the eye. */
  distance: number;
}

const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
const perAxis = (points: Vector[], pick: (values: number[]) => number) =>
  [0, 1, 2].map((axis) => pick(points.map((p) => p[axis]))) as Vector;
const between = (a: Vector, b: Vector) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

/** A backdrop lies in many directions around the vertical. Feet, or a second object, do not. */
function surrounds(points: Vector[], centre: Vector): boolean {
  const sectors = new Array<number>(16).fill(0);
  for (const point of points) {
    const [x, y, z] = point.map((value, axis) => value - centre[axis]);
    if (Math.hypot(x, z) > Math.abs(y))
      sectors[Math.floor((8 * Math.atan2(z, x)) / Math.PI) & 15]++;
  }
  return sectors.filter((count) => count > points.length / 100).length >= 6;
}

/** A tall subject also thins out, at its legs. This follows it up and down until there is a gap. */
function withEnds(subject: Vector[], rest: Vector[], middle: Vector) {
  const sideways = ([x, , z]: Vector) => Math.hypot(x - middle[0], z - middle[2]);
  const width = 1.3 * quantile(subject.map(sideways), 0.95);
  let reach = between(subject[subject.length - 1], middle);
  const backdrop: Vector[] = [];
  for (const point of rest) {
    const continues = sideways(point) <= width && between(point, middle) <= 1.2 * reach;
    if (continues) reach = between(point, middle);
    (continues ? subject : backdrop).push(point);
  }
  return { subject, backdrop };
}

/** Goes outwards from the middle, until what is left is a few strays or a backdrop. */
function split(points: Vector[]): { subject: Vector[]; backdrop: Vector[] } {
  const middle = perAxis(points, (values) => quantile(values, 0.5));
  const outwards = points.toSorted((a, b) => between(a, middle) - between(b, middle));
  const distances = outwards.map((point) => between(point, middle));
  const median = quantile(distances, 0.5);
  for (let percent = 10; percent < 100; percent++) {
    const inner = Math.ceil((percent * points.length) / 100);
    const reach = 1.5 * distances[inner - 1];
    const end = distances.findLastIndex((distance) => distance <= reach) + 1;
    const [subject, rest] = [outwards.slice(0, end), outwards.slice(end)];
    const thinsOut = end - inner < inner / 20;
    if (thinsOut && rest.length < points.length / 50) return { subject, backdrop: [] };
    // Outdoors, the ground joins the subject to its backdrop, and nothing thins out.
    const endsHere = thinsOut || (reach > 2.5 * median && rest.length > points.length / 20);
    if (endsHere && surrounds(rest, middle)) return withEnds(subject, rest, middle);
  }
  return { subject: points, backdrop: [] };
}

/** Frames a sample of the splats, by their positions and their largest scales. */
export function frame(points: Vector[], scales: number[]): Framing {
  const { subject, backdrop } = split(points);
  const centre = perAxis(subject, (values) => (Math.min(...values) + Math.max(...values)) / 2);
  const distancesOf = (some: Vector[]) => some.map((point) => between(point, centre));
  const radius = Math.max(...distancesOf(subject)) + 2 * quantile(scales, 0.5);
  const room = backdrop.length > 0 ? 0.8 * quantile(distancesOf(backdrop), 0.1) : Infinity;
  return { centre, radius, distance: Math.min(3 * radius, room) };
}
