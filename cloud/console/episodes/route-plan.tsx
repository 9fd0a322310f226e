import { type FloorPlan, floorPlanSchema } from "@cellwright/protocol/tasks/floor-plan";
import type { Stance } from "@cellwright/protocol/tools/house";
import { useQuery } from "@tanstack/react-query";
import { blobQuery } from "../frames/blobs.ts";
import { Section } from "../parts/layout.tsx";
import { Empty } from "../parts/states.tsx";
import { marks, PlanDrawing } from "./plan-drawing.tsx";
import { lengthOf } from "./route.ts";
import "./route-plan.css";

const metres = (length: number) => `${length.toFixed(1)} m`;

/** What was asked of a house robot, and where it went. `blob` is the judge's floor plan. */
export function RoutePlan({ blob, stance }: { blob: string; stance: Stance | undefined }) {
  const read = async (response: Response) => floorPlanSchema.parse(await response.json());
  const { data: plan, error } = useQuery(blobQuery("Floor plan", blob, read));
  return (
    <Section title="Route">
      {plan ? (
        <div className="card route">
          <PlanDrawing plan={plan} stance={stance} />
          <div className="stack">
            <Asked plan={plan} />
            <Legend plan={plan} showsRobot={stance !== undefined} />
            <small>This is the judge's view. The program never saw it.</small>
          </div>
        </div>
      ) : (
        <Empty title={error?.message ?? "Waiting for the floor plan"} />
      )}
    </Section>
  );
}

function Asked({ plan: { text, answers } }: { plan: FloorPlan }) {
  return (
    <div className="route-asked">
      <h3>{answers ? "Question" : "Instruction"}</h3>
      <p>{text}</p>
      {answers && (
        <p className="muted">
          {answers.given === null ? (
            "It gave no answer"
          ) : (
            <>
              It answered <strong>{answers.given}</strong>
            </>
          )}
          . The right answer is <strong>{answers.right}</strong>.
        </p>
      )}
    </div>
  );
}

function Legend({ plan, showsRobot }: { plan: FloorPlan; showsRobot: boolean }) {
  const line = (kind: string) => <polyline className={`plan-${kind}`} points="-.45 0 .45 0" />;
  const keys = [
    [`Route taken, ${metres(lengthOf(plan.route))}`, line("route")],
    [`Path described, ${metres(lengthOf(plan.reference))}`, plan.reference.length > 0 && line("reference")],
    ["Start", marks.start],
    ["End", marks.end],
    [plan.answers ? "What it asks about" : "Goal", marks.goal],
    ["Where the frames below were taken", showsRobot && marks.robot],
  ] as const;
  return (
    <ul className="route-legend small">
      {keys.map(
        ([label, mark]) =>
          mark && (
            <li key={label}>
              <svg viewBox="-.5 -.4 1 .8" aria-hidden>
                {mark}
              </svg>
              {label}
            </li>
          ),
      )}
    </ul>
  );
}
