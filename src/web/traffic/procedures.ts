export const trafficProcedures = {};
