git pf finish
