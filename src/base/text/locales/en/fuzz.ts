export const fuzz = {
  replay: (seed: string): string => `To make the same calls again, add --seed ${seed}`,
  nothingToSave: (file: string): string => `There is no fault to save, so ${file} was not written.`,
};
