import { newId } from "@cellwright/protocol/record/ids";
import { useMutation } from "@tanstack/react-query";
import { useRouter, useSearchParams } from "next/navigation";
import { type ComponentType, type ReactNode, useState } from "react";
import { submitting } from "../parts/form.tsx";
import { PageHead } from "../parts/layout.tsx";
import { Needs } from "../parts/needs.tsx";
import { Loaded, Problem, withCode } from "../parts/states.tsx";
import { type Catalogue, type Start, useCatalogue } from "./use-catalogue.ts";
import "./form.css";

interface NewJobPageProps {
  title: string;
  about?: string;
  /** What a person of too low a role is told that they cannot do. */
  to: string;
  start?: Start;
  form: ComponentType<Catalogue>;
}

export function NewJobPage({ title, about, to, start, form: Form }: NewJobPageProps) {
  const address = String(useSearchParams());
  const catalogue = useCatalogue(start);
  return (
    <>
      <PageHead title={title} about={about && withCode(about)} />
      <Needs least="engineer" to={to}>
        <Loaded query={catalogue}>{(loaded) => <Form key={address} {...loaded} />}</Loaded>
      </Needs>
    </>
  );
}

interface JobFormProps {
  action: string;
  ready?: boolean;
  /** Makes the job under `id`, and resolves with the address of the page that shows it. */
  create(id: string, form: FormData): Promise<string>;
  children: ReactNode;
}

export function JobForm({ action, ready = true, create, children }: JobFormProps) {
  const router = useRouter();
  // One id for the life of the form, so that sending it again after a lost reply makes one job.
  const [id] = useState(newId);
  const { mutate, error, isPending, isSuccess } = useMutation({
    mutationFn: (form: FormData) => create(id, form),
    onSuccess: (page) => router.push(page),
  });
  return (
    <form className="card deployment-form" onSubmit={submitting((_, form) => mutate(new FormData(form)))}>
      {children}
      <div className="form-part">
        <Problem error={error} />
        <div className="row trailing">
          <button type="submit" className="primary" disabled={!ready || isPending || isSuccess}>
            {action}
          </button>
        </div>
      </div>
    </form>
  );
}
