git pf init
