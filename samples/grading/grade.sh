#!/bin/sh
# Grades one submission and prints its row: grade.sh SOURCE OUTPUT_PREFIX GRADER_OBJECT
source=$1 out=$2 grader=$3
exec 2> "$out.log"
: > "$out.txt"

build() {
    # --export makes the student's gcd visible to our main, and hides the student's own main.
    # --sandbox keeps the source from including our answers.
    mas --sandbox --max-memory 16M --max-output 4096 --export=gcd -o "$out.o" "$source" &&le that was included, which could be our answers.
    if grep ':$' "$out.d" >&2; then
        echo "a submission may not include other files" >&2
        return 1
    fi
        mld -o "$out.elf" "$grader" "$out.o"
}

if build; then
    mrun --check --sandbox --max-steps 100000 --max-output 4096 --max-memory 16M --stack 64K \
        --timeout 5 --report "$out.json" "$out.elf" < /dev/null > "$out.txt"
    status=$?
else
    status=125
fi

case $status in
122) verdict=convention ;;
123) verdict=fault ;;
124) verdict=limit ;;
125) verdict=unbuilt ;;
*) cmp -s tests/answers.txt "$out.txt" && verdict=right || verdict=wrong ;;
esac

# A point for each line that is right, even if the program then went wrong.
awk -v name="${out##*/}" -v verdict=$verdict '
    NR == FNR { answers[++count] = $0; next }
    FNR <= count && $0 "" == answers[FNR] { score++ }
    END { printf "%-20s %-10s %d/%d\n", name, verdict, score, count }' tests/answers.txt "$out.txt"
