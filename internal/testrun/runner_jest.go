package testrun

// jest is also react-scripts. It is not narrowed with --shard.
var jest = runner{preload: "steer-jest.cjs"}
