# Ask for the votes of red, green and blue on one line. For each print a row such as
# "green | ### (3)": the name padded to five characters, a # for each vote, and the number.
# Then name the winner, or print "It is a tie." if the most votes are shared.
NAMES = ["red", "green", "blue"]
votes = [int(word) for word in input("Votes for red, green and blue: ").split()]
for name, count in zip(NAMES, votes):
    print(f"{name:5} | {'#' * count} ({count})")
if votes.count(max(votes)) > 1:
    print("It is a tie.")
else:
    print(f"The winner is {NAMES[votes.index(max(votes))]}.")
