export const checkProcedures = {};
