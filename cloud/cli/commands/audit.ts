import { type Command, InvalidArgumentError } from "commander";
import { paged, pastTime, repeated } from "./options.ts";

const audit = () => import("../audit.ts");

function fingerprint(text: string): string {
  const hex = text.trim().replaceAll(":", "").toLowerCase();
  if (/^[0-9a-f]{64}$/.test(hex)) return hex;
  throw new InvalidArgumentError("Give the 64 hex digits that cellwright audit head prints.");
}

export function addAuditCommands(root: Command): void {
  const command = root.command("audit").description("search, export and check the ledger");
  paged(command.command("search [text]"))
    .description("find ledger entries, newest first; text matches anywhere in a record")
    .option("--actor <actor>", "only those of one actor, such as person:ada")
    .option("--people", "only what people did")
    .option("--cell <cell>", "only those about one cell")
    .option("--kind <kind>", "only one kind, such as hold.requested")
    .option("--episode <id>", "only those of one episode")
    .option("--trace <trace>", "only those of one trace")
    .option("--since <time>", "received at or after this date, time, or age such as 7d", pastTime)
    .option("--until <time>", "received before one", pastTime)
    .action(async (text, options) => (await audit()).search({ ...options, text }));
  command
    .command("head")
    .description("print a signed head that covers the whole ledger, and the fingerprint of the cloud's key")
    .action(async () => (await audit()).head());
  command
    .command("export <file>")
    .description("write the whole ledger, with its signed heads, as JSON Lines")
    .action(async (file) => (await audit()).exportLedger(file));
  command
    .command("verify <file>")
    .description("check an export offline, and name the first record that was tampered with")
    .option("--head <file>", "heads kept elsewhere, from cellwright-edge heads; repeatable", repeated)
    .option("--key <fingerprint>", "the fingerprint that the cloud's key must have", fingerprint)
    .option(
      "--accept-restore <restore>",
      "set aside the heads of the history that this restore left behind",
      repeated,
    )
    .action(async (file, options) => (await import("../audit-verify.ts")).verify(file, options));
}
