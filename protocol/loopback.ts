/** Whether a URL's host name is this machine. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/i.test(hostname);
}

/** Whether an address to listen on stands for all of them. */
export const isEverywhere = (host: string) => host === "0.0.0.0" || host === "::";
