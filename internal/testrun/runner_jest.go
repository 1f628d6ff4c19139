package testrun

var jest = runner{preload: "steer-jest.cjs"}
