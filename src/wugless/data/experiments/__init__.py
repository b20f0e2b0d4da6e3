"""The data of Kapatsinski's (2010) two kinds of evidence: wug tests and loanwords."""
