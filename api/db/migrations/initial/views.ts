export const views = `select`;
