#: fails mas
#: says must be defined
main:   show_total($t0)
