import { fileURLToPath } from "node:url";

/** Set by `./x test-release`, which tests the optimised builds and also runs the tests tagged `@release`. */
export const IS_RELEASE: boolean = Boolean(process.env.IDOKORO_TEST_RELEASE);

const resolveInRepository = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The directory of the site under test. */
export const DIST: string = resolveInRepository(IS_RELEASE ? "dist" : "target/quick-site");

/** The command-line binary under test. */
export const COMMAND: string = resolveInRepository(`target/${IS_RELEASE ? "archive" : "debug"}/idokoro`);
