export const files = `select`;
