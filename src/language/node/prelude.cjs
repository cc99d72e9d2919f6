// Loaded before every Node program. Node reads ahead from a pipe even while its input is paused, so
// a program that has closed its readline may never end. With a terminal's setting, it does.
const { get } = Object.getOwnPropertyDescriptor(process, "stdin");

// Not before the program asks for it: that would make `fs.readSync(0)` fail instead of wait.
Object.defineProperty(process, "stdin", {
  get() {
    const input = get.call(process);
    if (input._handle && input._readableState) input._readableState.highWaterMark = 0;
    return input;
  },
});
