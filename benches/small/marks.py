def read_marks():
    marks = []
    while True:
        mark = int(input("Mark: "))
        if mark < 0:
            return marks
        if mark > 100:
            print("Too large.")
        else:
            marks.append(mark)


def main():
    marks = read_marks()
    if not marks:
        print("No marks.")
        return
    passed = 0
    for mark in marks:
        if mark >= 50:
            passed += 1
    print(f"Mean: {sum(marks) / len(marks):.1f}")
    print(f"Best: {max(marks)}")
    print(f"Passed: {passed} of {len(marks)}")


main()
