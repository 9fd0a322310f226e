export const passwordLength = { min: 12, max: 128 };
/** Long enough for a link made on a Friday. */
export const linkSeconds = 3 * 24 * 3600;
