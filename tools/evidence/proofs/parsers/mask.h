/* WP's library has these lemmas, but keeps them from the provers. */
//@ admit lemma mask: \forall integer x, y; 0 <= x && 0 <= y ==> 0 <= (x & y) <= x && (x & y) <= y;
//@ admit lemma join: \forall integer x, y; 0 <= x && 0 <= y ==> x <= (x | y) && y <= (x | y);
