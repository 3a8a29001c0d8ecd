export const outbound = `select`;
