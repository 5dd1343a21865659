// What TypeScript's checker cannot see for itself.

/** The elements of index.html that are more than an HTMLElement, by id. */
type Elements = Record<
  "text" | "number" | "photo-input" | "file-input" | "report-whole" | "report-frame",
  HTMLInputElement
> &
  Record<"photo" | "report-picture" | "phone-code", HTMLImageElement> &
  Record<"other" | "report-form", HTMLFormElement> & {
    devices: HTMLSelectElement;
    phone: HTMLDialogElement;
    report: HTMLDialogElement;
    "report-note": HTMLTextAreaElement;
    video: HTMLVideoElement;
  };

/** The service worker's globals. */
declare const registration: ServiceWorkerRegistration;
declare const clients: Clients;

/** Python writes the rest. */
declare const BUILD: { version: string; files: string[] };
declare module "*/catalogues.js" {
  const catalogues: Record<string, Record<string, string>>;
  export default catalogues;
}
declare module "*/runtimes.js" {
  const runtimes: { folder: string; bytes: number };
  export default runtimes;
}
