import { money, type ProviderName, usualUrls } from "@cellwright/protocol/models/settings";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { client, type Outputs, queryClient, trpc } from "../api/trpc.ts";
import { Field, Options, Select, submitting } from "../parts/form.tsx";
import { count, seconds } from "../parts/format.ts";
import { Section } from "../parts/layout.tsx";
import { Loaded, Problem } from "../parts/states.tsx";
import { TestAndRemove } from "./test-and-remove.tsx";

const refresh = () => queryClient.invalidateQueries(trpc.models.pathFilter());

const providerNames: Record<ProviderName, string> = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  google: "Google",
  compatible: "OpenAI-compatible server",
  remote: "Remote node server",
};

export function Models() {
  const list = useQuery(trpc.models.list.queryOptions());
  return (
    <Section title="Models">
      <p className="muted small">A graph may call those that its job allows. Keys stay in the cloud.</p>
      <Loaded query={list}>
        {(all) => (
          <ul className="card listing">
            {all.map((model) => (
              <Model key={model.name} {...model} />
            ))}
            <AddModel />
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

function Model({ name, provider, id, url, price, requests, cost }: Outputs["models"]["list"][number]) {
  const test = useMutation(trpc.models.test.mutationOptions({ onSettled: refresh }));
  const prices = price && `${money(price.input)} in and ${money(price.output)} out, a million tokens`;
  return (
    <li>
      <div>
        <strong>{name}</strong>
        <small>{[providerNames[provider], id, url, prices].filter(Boolean).join(" · ")}</small>
        <small role="status">
          {count(requests, "request")}, {money(cost)}
          {test.data && ` · Answered in ${seconds(test.data.seconds)}`}
        </small>
      </div>
      <TestAndRemove
        name={name}
        test={test}
        remove={() => client.models.remove.mutate({ name }).then(refresh)}
      >
        Its key is forgotten, and jobs that allow it can no longer call it.
      </TestAndRemove>
    </li>
  );
}

function AddModel() {
  const [provider, setProvider] = useState<ProviderName>("anthropic");
  const add = useMutation(trpc.models.add.mutationOptions({ onSettled: refresh, gcTime: 0 }));
  const isService = provider in usualUrls;
  const isChat = provider !== "remote";
  const submit = submitting((field, form) => {
    const given = (name: string) => field(name).trim() || undefined;
    const price = isChat ? { input: Number(field("input")), output: Number(field("output")) } : undefined;
    const settings = {
      name: field("name").trim(),
      provider,
      id: given("id"),
      url: given("url"),
      price,
      function: given("function"),
    };
    const onSuccess = () => {
      form.reset();
      setProvider("anthropic");
      add.reset();
    };
    add.mutate({ settings, key: given("key") }, { onSuccess });
  });
  const dollars = {
    type: "number",
    min: 0,
    step: "any",
    required: true,
    hint: "US dollars a million tokens.",
  };
  return (
    <li>
      <div>
        <details className="add-model">
          <summary>Add a model</summary>
          <form className="stack" method="post" onSubmit={submit}>
            <div className="fields">
              <Field label="Model's name" name="name" hint="What graphs and jobs call it." required />
              <Select
                label="Provider"
                value={provider}
                onChange={({ target }) => setProvider(target.value as ProviderName)}
              >
                <Options options={providerNames} />
              </Select>
              {isChat && <Field label="Provider's id for it" name="id" required />}
              {!isService && <Field label="Server's URL" name="url" type="url" required />}
              {!isChat && (
                <Field label="Function" name="function" hint="Only for an AgentCanvas node server." />
              )}
              <Field
                label="Key"
                name="key"
                type="password"
                hint="It is never shown again."
                required={isService}
              />
              {isChat && <Field label="Input price" name="input" {...dollars} />}
              {isChat && <Field label="Output price" name="output" {...dollars} />}
            </div>
            <Problem error={add.error} />
            <div className="row">
              <button type="submit" disabled={add.isPending}>
                Test and add
              </button>
            </div>
          </form>
        </details>
      </div>
    </li>
  );
}
