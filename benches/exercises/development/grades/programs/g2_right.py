score = int(input("Points: "))
if score > 100 or score < 0:
    print("Impossible points.")
elif score < 50:
    print("Grade: 0")
    print("You failed the exam.")
else:
    if score < 60:
        print("Grade: 1")
    elif score < 70:
        print("Grade: 2")
    elif score < 80:
        print("Grade: 3")
    elif score < 90:
        print("Grade: 4")
    else:
        print("Grade: 5")
    print("You passed the exam.")
