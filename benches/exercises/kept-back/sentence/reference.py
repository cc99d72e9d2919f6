# Ask for a sentence. Words are separated by one or more spaces. Print the number of words, the
# number of vowels (a, e, i, o and u, in either case), the longest word (the first, in a tie)
# and the words in reverse order. If there are no words, print only "Nothing to analyse."
text = input("Sentence: ")
words = text.split()
if words:
    print(f"Words: {len(words)}")
    print(f"Vowels: {sum(letter in 'aeiouAEIOU' for letter in text)}")
    print(f"Longest word: {max(words, key=len)}")
    print(f"Reversed: {' '.join(reversed(words))}")
else:
    print("Nothing to analyse.")
