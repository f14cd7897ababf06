/** A hash of all the site's files. */
declare const RELEASE: string;
/** Each file's name, with its hash for subresource integrity. */
declare const FILES: Record<string, string>;
