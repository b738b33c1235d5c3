import type { Command } from 'commander';
import type { Print } from './outcome';

/** The commands that talk to a running console. */
export function addRemoteCommands(_program: Command, _print: Print): void {}
