# Ask for a first and a last name. Print the initials in capitals ("A.V."), a user name made
# of at most five letters of the last name and two of the first, in lower case, and the
# address first.last@example.org in lower case.
first = input("First name: ")
last = input("Last name: ")
print(f"Initials: {first[0].upper()}.{last[0].upper()}.")
print(f"User name: {(last[:5] + first[:2]).lower()}")
print(f"Email: {first.lower()}.{last.lower()}@example.org")
