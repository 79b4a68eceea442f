# A file may hold nothing but data.
        .data
        .globl  scores, score_count
scores: .word   72, 95, 64, 88, 81
score_count:
        .word   5
