you = 0
me = 0
for i in range(2):
    x = input("Your hand: ")
    print("I play paper.")
    if x > "paper":
        print("You win the round.")
        you + 1
    else:
        print("I win the round.")
        me + 1
    print("Score: " + str(you) + "-" + str(me))
print("You win the match!")
