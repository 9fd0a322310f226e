import { useState } from "react";
import { useLiveness } from "../api/live.tsx";
import { useMe } from "../api/me.ts";
import type { Prompt } from "../api/trpc.ts";
import { Field, Tick } from "../parts/form.tsx";
import { nameOf } from "../parts/format.ts";
import { Choices } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { withCode } from "../parts/states.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";
import { FinalScene, LiveScene } from "./scenes.tsx";

type Request = NonNullable<Prompt["request"]>;

interface AnswerFormProps {
  prompt: Prompt;
  sending: boolean;
  onAnswer(reply: { success?: boolean; done?: boolean; note: string }): void;
}

const verdicts = { success: "Success", failure: "Failure" };

/** What is left of a prompt, in the order in which it is done: judge, reset, step clear, send. */
export function AnswerForm({ prompt, sending, onAnswer }: AnswerFormProps) {
  const me = useMe();
  const [chosen, setChosen] = useState<keyof typeof verdicts>();
  const [note, setNote] = useState("");
  const verdict = prompt.verdict?.answer === null ? prompt.verdict : null;
  const request = prompt.request?.state === "open" ? prompt.request : null;
  const success = verdict && chosen ? chosen === "success" : undefined;
  const blocked = sending || (verdict !== null && success === undefined);
  const closable = request !== null && request.kind !== "arm" && (me.onSite || !request.handsOn);

  return (
    <>
      {verdict && (
        <div className="prompt-part">
          <h3>Did it succeed?</h3>
          <p>{verdict.task?.goal}</p>
          <FinalScene cell={prompt.cell} verdict={verdict} />
          <p className="muted small">
            {verdict.proposal &&
              `The judge program says ${verdict.proposal.success ? "success" : "failure"}. `}
            <Link href={routes.episode(verdict.episode)}>Watch the episode</Link>
          </p>
          <Needs least="operator">
            <Choices label="Verdict" options={verdicts} value={chosen} onChange={setChosen} />
          </Needs>
        </div>
      )}
      {request && <Asked prompt={prompt} request={request} />}
      <Needs least="operator" to="answer prompts">
        {request?.kind !== "arm" && request?.handsOn && !me.onSite && (
          <p className="aside-note">
            Only someone on site can close a hands-on reset.{" "}
            {verdict ? "You can give the verdict, and leave the rest to them." : "You can hand it over."}
          </p>
        )}
        {(verdict || closable) && (
          <div className="prompt-part">
            <Field
              label="Note (optional)"
              maxLength={2000}
              autoCapitalize="sentences"
              spellCheck
              onChange={({ target }) => setNote(target.value)}
            />
            {closable && (
              <Release
                key={`${request.id}/${request.expired?.at}`}
                {...{ prompt, request, blocked }}
                onAnswer={(done) => onAnswer({ success, done, note })}
              />
            )}
            {verdict && (
              <button
                type="button"
                className={closable ? undefined : "primary"}
                disabled={blocked}
                onClick={() => onAnswer({ success, note })}
              >
                {closable ? "Send only the verdict" : "Send the verdict"}
              </button>
            )}
            {verdict && success === undefined && <small>Choose success or failure first.</small>}
          </div>
        )}
      </Needs>
    </>
  );
}

function Asked({ prompt: { cell, held }, request }: { prompt: Prompt; request: Request }) {
  const { stale } = useLiveness();
  const { kind, handsOn, message, task, expired } = request;
  const reset = handsOn ? "Set the scene" : "Is the scene set?";
  return (
    <div className="prompt-part">
      <h3>{{ reset, help: "The program asks", arm: "A deployment is waiting" }[kind]}</h3>
      {kind === "reset" &&
        handsOn &&
        (held && !stale ? (
          <p className="aside-note" data-tone="good">
            <strong>{cell} is held.</strong> The arm stays still until this is answered.
          </p>
        ) : (
          <p className="problem">
            <strong>Do not reach in.</strong> {cell} is not known to be held. Check{" "}
            <code>cellwright-edge status</code> on its PC.
          </p>
        ))}
      {kind !== "arm" && !handsOn && (
        <p className="aside-note">The arm is not held for this, so do not reach in.</p>
      )}
      {kind === "reset" && task?.reset && !message.includes(task.reset) && <p>{task.reset}</p>}
      <p>{kind === "arm" ? withCode(message) : message}</p>
      <LiveScene
        cell={cell}
        photos={kind === "reset" ? request.photos : []}
        example={request.example !== null}
      />
      {expired && (
        <p className="problem">
          The answer from {nameOf(expired.by)} did not reach the cell in time. Look again, then answer.
        </p>
      )}
      {kind === "arm" && (
        <Link className="button" href={routes.cell(cell)}>
          Open {cell}
        </Link>
      )}
    </div>
  );
}

interface ReleaseProps {
  prompt: Prompt;
  request: Request;
  blocked: boolean;
  onAnswer(done: boolean): void;
}

/** The buttons that let an arm move. Each request needs its own tick, so no stray or second tap can start one. */
function Release({ prompt: { cell, online }, request: { kind, handsOn }, blocked, onAnswer }: ReleaseProps) {
  const [clear, setClear] = useState(false);
  const disabled = blocked || !clear || !online;
  return (
    <>
      <div className="moves">
        <strong>The arm moves as soon as you answer.</strong>
        <Tick
          label="Everyone is clear of the arm"
          checked={clear}
          onChange={({ target }) => setClear(target.checked)}
        />
      </div>
      {!online && (
        <p className="aside-note">{cell} is offline, so it cannot be told. Answer when it is back.</p>
      )}
      <div className="row answers">
        {!handsOn && (
          <button type="button" disabled={disabled} onClick={() => onAnswer(false)}>
            {kind === "help" ? "Cannot help" : "Not set"}
          </button>
        )}
        <button type="button" className="primary" disabled={disabled} onClick={() => onAnswer(true)}>
          Done, start the arm
        </button>
      </div>
    </>
  );
}
