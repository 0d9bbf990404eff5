# Writes clauses that seat each pigeon in a hole of its own. There is one hole too few.
BEGIN {
    holes = 8
    pigeons = holes + 1
    print "p cnf", pigeons * holes, pigeons + holes * pigeons * holes / 2
    for (p = 0; p < pigeons; p++) {
        for (h = 1; h <= holes; h++) printf "%d ", p * holes + h
        print 0
        for (q = 0; q < p; q++) for (h = 1; h <= holes; h++) print -(p * holes + h), -(q * holes + h), 0
    }
}
