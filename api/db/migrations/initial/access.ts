export const access = `select`;
