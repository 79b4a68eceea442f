# Prints the string at $a0, the number in $a1 and a newline.
        .text
        .globl  print_line
print_line:
        li      $v0, 4                  # print_string
        syscall
        move    $a0, $a1
        li      $v0, 1                  # print_int
        syscall
        li      $a0, '\n'
        li      $v0, 11                 # print_char
        syscall
        jr      $ra
