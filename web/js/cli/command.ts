/** What a subcommand's file exports. */
export interface Command {
  usage: string;
  summary: string;
  /** Gives the exit code. */
  run(args: string[]): Promise<number>;
}

/** A mistake in the command's options or input. It is printed without a stack, and the exit code is 2. */
export class Failure extends Error {}
