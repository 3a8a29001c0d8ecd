export const language = `select`;
