/** What an episode of following an instruction is scored from. Places may be points, or the ids of viewpoints. */
interface Journey<Place> {
  /** Where the robot was, from its start to its end, and the metres that it travelled. */
  route: readonly Place[];
  travelled: number;
  /** The path that the instruction describes, ending at the goal, and the metres of the shortest way there. */
  reference: readonly Place[];
  shortest: number;
  /** The metres of the shortest walk between two places. */
  distance(onRoute: Place, onReference: Place): number;
  successDistance: number;
}

type NavigationScores = Record<"success" | "oracle_success" | "spl" | "ndtw" | "sdtw", number>;

/** The least total distance over all ways of pairing two sequences in order, leaving nothing out. */
export function warpDistance<Place>(
  route: readonly Place[],
  reference: readonly Place[],
  distance: Journey<Place>["distance"],
): number {
  let above = [0, ...reference.map(() => Infinity)];
  for (const place of route) {
    const row = [Infinity];
    for (const [i, other] of reference.entries()) {
      row.push(distance(place, other) + Math.min(...above.slice(i, i + 2), row[i] as number));
    }
    above = row;
  }
  return above.at(-1) as number;
}

/** SPL is from Anderson et al., 2018; nDTW and SDTW from Ilharco et al., 2019. Neither sequence may be empty. */
export function navigationScores<Place>(journey: Journey<Place>): NavigationScores {
  const { route, travelled, reference, shortest, distance, successDistance } = journey;
  const isNear = (place: Place) => distance(place, reference.at(-1) as Place) < successDistance;
  const success = Number(isNear(route.at(-1) as Place));
  const ndtw = Math.exp(-warpDistance(route, reference, distance) / (successDistance * reference.length));
  return {
    success,
    oracle_success: Number(route.some(isNear)),
    spl: travelled > shortest ? (success * shortest) / travelled : success,
    ndtw,
    sdtw: success * ndtw,
  };
}
