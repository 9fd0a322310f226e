/** Of a request to the API or to MCP. */
export const bodyLimits = {
  /** The largest program, with its task, twice over. */
  bytes: 5 * 1024 * 1024,
  /** Past what a program's own calls may have. */
  nesting: 100,
  /** Twice the largest layout. Parsing takes time by the value, far more than by the byte. */
  values: 250_000,
  /** In one batch of an assignment's. A person's batch is limited by its URL, and its calls take turns. */
  agentCalls: 16,
  /** Of the answers to a person's batch of queries, before the last. They take some 20 ms to encode. */
  batchAnswerBytes: 2 * 1024 * 1024,
};
