export const exploreProcedures = {};
