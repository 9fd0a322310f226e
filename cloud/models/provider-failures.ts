import { CellwrightError, toFailure } from "@cellwright/protocol/errors";
import { APICallError, InvalidArgumentError, InvalidPromptError, UnsupportedFunctionalityError } from "ai";
import { outage } from "./provider.ts";

const badRequests = [400, 413, 422];
/** Google refuses a key, and Anthropic an empty account, with the status of a bad request. */
const accountTrouble = /API[ _-]?key|credit balance|billing|usage limits|location is not supported/i;
const neverSent = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECT_TIMEOUT|CERT/;

function retryAfterOf(headers: Record<string, string> = {}): number | undefined {
  const { "retry-after": after = "", "retry-after-ms": milliseconds = "" } = headers;
  const readings = [
    Number.parseFloat(milliseconds) / 1000,
    after ? Number(after) : Number.NaN,
    (Date.parse(after) - Date.now()) / 1000,
  ];
  const seconds = readings.find(Number.isFinite);
  // A header that is nonsense must not shut a model off for good.
  return seconds === undefined ? undefined : Math.min(Math.max(seconds, 0), 3600);
}

/** Tells the program's mistakes from the provider's. The SDK's own error, which holds the whole request, goes no further. */
export function failureOfProvider(error: unknown): CellwrightError {
  const { message } = toFailure(error);
  if (
    [InvalidArgumentError, InvalidPromptError, UnsupportedFunctionalityError].some((kind) =>
      kind.isInstance(error),
    )
  ) {
    return new CellwrightError("model_refused", message);
  }
  if (!APICallError.isInstance(error)) return outage(message);
  const { statusCode: status, responseHeaders, cause } = error;
  if (cause instanceof CellwrightError) return outage(cause.message);
  if (status === undefined) {
    return outage(message, {
      unbilled: neverSent.test((cause as NodeJS.ErrnoException | undefined)?.code ?? ""),
    });
  }
  if (status < 300) return outage(`Its answer could not be read: ${message}`);
  const said = `It answered ${status}: ${message}`;
  if (badRequests.includes(status) && !accountTrouble.test(message))
    return new CellwrightError("model_refused", said);
  return outage(said, {
    status,
    unbilled: true,
    lasting: !error.isRetryable,
    retryAfter: retryAfterOf(responseHeaders),
  });
}
