export const suiteProcedures = {};
