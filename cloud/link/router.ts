import { procedureFor, router } from "../api/trpc.ts";
import { invitations } from "../fleet/tables.ts";
import { withdrawnSerials } from "../fleet/withdrawn.ts";
import { seatsOf } from "../pools/seats.ts";
import { serialOf } from "./lifetimes.ts";
import { natsUsers } from "./nats-users.ts";

export const brokerRouter = router({
  /** What an outside broker needs to know cells by their certificates, and to be known by them. */
  files: procedureFor("admin").mutation(async ({ ctx: { core, fleet, pools, authority, cause } }) => {
    const { key, cert, ca } = await authority.credentialsFor("broker");
    const data = { serial: serialOf(cert) };
    await core.ledger.record({ kind: "broker.certified", data }, cause);
    const names = new Set([
      ...fleet.cells.names().filter((cell) => fleet.cells.keyOf(cell)),
      ...core.store.db
        .select()
        .from(invitations)
        .all()
        .map(({ cell }) => cell),
      ...pools.list().flatMap(seatsOf),
    ]);
    return {
      "authority.pem": ca,
      "broker.pem": cert,
      "broker.key": key,
      "revoked.pem": await authority.bar(withdrawnSerials(core.store.db)),
      "nats-users.conf": natsUsers([...names]),
    };
  }),
});
